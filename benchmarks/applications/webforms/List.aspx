<%@ Page Language="C#" %>
<script runat="server">
void Search(object s, EventArgs e) { Pager.SetPageProperties(0, 10, false); Show(); }
void Turn(object s, PagePropertiesChangingEventArgs e) { Pager.SetPageProperties(e.StartRowIndex, e.MaximumRows, false); Show(); }
void Show() { Items.DataSource = Permit.Find(Work.Text); Items.DataBind(); }
</script>
<!doctype html>
<html><head runat="server"><title>Tree permits</title></head><body><form runat="server"><h1>Tree permits</h1>
<asp:Label runat="server" AssociatedControlID="Work" Text="Keyword" /> <asp:TextBox runat="server" ID="Work" />
<asp:Button runat="server" ID="Go" Text="Search" OnClick="Search" />
<asp:ListView runat="server" ID="Items" OnPagePropertiesChanging="Turn">
<LayoutTemplate><ul><asp:PlaceHolder runat="server" ID="itemPlaceholder" /></ul></LayoutTemplate>
<ItemTemplate><li><b><%# Eval("Number") %></b> <span><%# Eval("Work") %></span> <i><%# Eval("Town") %></i></li></ItemTemplate>
<EmptyDataTemplate>No records found.</EmptyDataTemplate>
</asp:ListView>
<asp:DataPager runat="server" ID="Pager" PagedControlID="Items" PageSize="10">
<Fields><asp:NextPreviousPagerField ButtonType="Button" /></Fields>
</asp:DataPager>
</form></body></html>
