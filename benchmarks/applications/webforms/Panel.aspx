<%@ Page Language="C#" %>
<script runat="server">
void Search(object s, EventArgs e) { Grid.PageIndex = 0; Show(); }
void Turn(object s, GridViewPageEventArgs e) { Grid.PageIndex = e.NewPageIndex; Show(); }
void Show() { Grid.DataSource = Permit.Find(Work.Text); Grid.DataBind(); }
</script>
<!doctype html>
<html><head runat="server"><title>Tree permits</title></head><body><form runat="server"><h1>Tree permits</h1>
<asp:ScriptManager runat="server" ID="Manager" />
<asp:Label runat="server" AssociatedControlID="Work" Text="Keyword" /> <asp:TextBox runat="server" ID="Work" />
<asp:Button runat="server" ID="Go" Text="Search" OnClick="Search" />
<asp:UpdatePanel runat="server" ID="Results" UpdateMode="Conditional">
<Triggers><asp:AsyncPostBackTrigger ControlID="Go" /></Triggers>
<ContentTemplate><asp:GridView runat="server" ID="Grid" AllowPaging="true" PageSize="10" OnPageIndexChanging="Turn" EmptyDataText="No records found."></asp:GridView></ContentTemplate>
</asp:UpdatePanel>
</form></body></html>
