// Serves a folder of ASP.NET pages on loopback: mono FOLDER/bin/WebFormsHost.exe FOLDER PORT
// Debian 12's own server, xsp4, fails as it starts, since it needs a type that Mono has dropped.
using System;
using System.IO;
using System.Net;
using System.Web;
using System.Web.Hosting;

public class Host : MarshalByRefObject {
    public static void Main(string[] args) {
        ((Host)ApplicationHost.CreateApplicationHost(typeof(Host), "/", args[0])).Serve(args[1]);
    }

    public void Serve(string port) {
        var listener = new HttpListener();
        listener.Prefixes.Add("http://127.0.0.1:" + port + "/");
        listener.Start();
        while (true) HttpRuntime.ProcessRequest(new Exchange(listener.GetContext()));
    }
}

class Exchange : SimpleWorkerRequest {
    HttpListenerContext context;
    MemoryStream sent = new MemoryStream(), reply = new MemoryStream();

    public Exchange(HttpListenerContext c)
        : base(c.Request.Url.AbsolutePath.TrimStart('/'), c.Request.Url.Query.TrimStart('?'), null) {
        context = c;
        c.Request.InputStream.CopyTo(sent);
    }

    public override string GetHttpVerbName() { return context.Request.HttpMethod; }
    public override int GetLocalPort() { return context.Request.LocalEndPoint.Port; }
    public override byte[] GetPreloadedEntityBody() { return sent.ToArray(); }
    public override bool IsEntireEntityBodyIsPreloaded() { return true; }
    public override string GetKnownRequestHeader(int index) {
        return context.Request.Headers[GetKnownRequestHeaderName(index)];
    }
    public override string[][] GetUnknownRequestHeaders() {
        var headers = context.Request.Headers;
        var names = Array.FindAll(headers.AllKeys, name => GetKnownRequestHeaderIndex(name) < 0);
        return Array.ConvertAll(names, name => new[] { name, headers[name] });
    }
    public override void SendStatus(int code, string text) { context.Response.StatusCode = code; }
    public override void SendKnownResponseHeader(int index, string value) {
        SendUnknownResponseHeader(GetKnownResponseHeaderName(index), value);
    }
    public override void SendUnknownResponseHeader(string name, string value) {
        if (name != "Content-Length" && name != "Transfer-Encoding") context.Response.AppendHeader(name, value);
    }
    public override void SendResponseFromMemory(byte[] data, int length) { reply.Write(data, 0, length); }
    public override void EndOfRequest() { context.Response.Close(reply.ToArray(), true); }
}
