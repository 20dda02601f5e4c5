<%@ Page Language="C#" %>
<script runat="server">
void Search(object s, EventArgs e) { Grid.PageIndex = 0; Show(); }
void Turn(object s, GridViewPageEventArgs e) { Grid.PageIndex = e.NewPageIndex; Show(); }
void Show() { Grid.DataSource = Permit.Find(town: Town.SelectedValue); Grid.DataBind(); }
void Fill(object s, EventArgs e) { Town.DataSource = Permit.TownsOf(County.SelectedValue); Town.DataBind(); }
</script>
<!doctype html>
<html><head runat="server"><title>Tree permits</title></head><body><form runat="server"><h1>Tree permits</h1>
<asp:ScriptManager runat="server" ID="Manager" />
<asp:UpdatePanel runat="server" ID="Place"><ContentTemplate>
<asp:Label runat="server" AssociatedControlID="County" Text="County" />
<asp:DropDownList runat="server" ID="County" AutoPostBack="true" OnSelectedIndexChanged="Fill">
<asp:ListItem Value="" Text="(choose)" /><asp:ListItem Text="North" /><asp:ListItem Text="South" />
</asp:DropDownList>
<asp:Label runat="server" AssociatedControlID="Town" Text="Town" /> <asp:DropDownList runat="server" ID="Town" />
</ContentTemplate></asp:UpdatePanel>
<asp:Button runat="server" ID="Go" Text="Search" OnClick="Search" />
<asp:GridView runat="server" ID="Grid" AllowPaging="true" PageSize="10" OnPageIndexChanging="Turn" EmptyDataText="No records found."></asp:GridView>
</form></body></html>
