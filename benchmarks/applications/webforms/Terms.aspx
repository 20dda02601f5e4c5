<%@ Page Language="C#" %>
<script runat="server">
void Accept(object s, EventArgs e) { if (Read.Checked) { Session["agreed"] = true; Response.Redirect("Choose.aspx"); } }
</script>
<!doctype html>
<html><head runat="server"><title>Disclaimer</title></head><body><form runat="server"><h1>Disclaimer</h1>
<p>The register is given as it is, and may be copied only for private study.</p>
<asp:CheckBox runat="server" ID="Read" Text="I have read and accept the conditions" />
<asp:Button runat="server" ID="On" Text="Continue" OnClick="Accept" />
</form></body></html>
