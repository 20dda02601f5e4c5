<%@ Page Language="C#" %>
<script runat="server">
void Search(object s, EventArgs e) { Grid.PageIndex = 0; Show(); }
void Turn(object s, GridViewPageEventArgs e) { Grid.PageIndex = e.NewPageIndex; Show(); }
void Show() { Grid.DataSource = Permit.Find(Views.ActiveViewIndex == 0 ? Work.Text : "", "", Views.ActiveViewIndex == 1 ? Who.Text : ""); Grid.DataBind(); }
void Open(object s, MenuEventArgs e) { Views.ActiveViewIndex = int.Parse(e.Item.Value); }
</script>
<!doctype html>
<html><head runat="server"><title>Tree permits</title></head><body><form runat="server"><h1>Tree permits</h1>
<asp:Menu runat="server" ID="Menu" Orientation="Horizontal" CssClass="tabs" OnMenuItemClick="Open">
<Items><asp:MenuItem Text="Work" Value="0" Selected="true" /><asp:MenuItem Text="People" Value="1" /></Items>
</asp:Menu>
<asp:MultiView runat="server" ID="Views" ActiveViewIndex="0">
<asp:View runat="server"><asp:Label runat="server" AssociatedControlID="Work" Text="Keyword" /> <asp:TextBox runat="server" ID="Work" /></asp:View>
<asp:View runat="server"><asp:Label runat="server" AssociatedControlID="Who" Text="Applicant" /> <asp:TextBox runat="server" ID="Who" /></asp:View>
</asp:MultiView>
<asp:Button runat="server" ID="Go" Text="Search" OnClick="Search" />
<asp:GridView runat="server" ID="Grid" AllowPaging="true" PageSize="10" OnPageIndexChanging="Turn" EmptyDataText="No records found."></asp:GridView>
</form></body></html>
