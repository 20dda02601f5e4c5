<%@ Page Language="C#" %>
<script runat="server">
void Page_Load() { if (Session["agreed"] == null) Response.Redirect("Terms.aspx"); }
void Next(object s, EventArgs e) { Session["town"] = Town.SelectedValue; Response.Redirect("Chosen.aspx"); }
</script>
<!doctype html>
<html><head runat="server"><title>Public enquiries</title></head><body><form runat="server"><h1>Public enquiries</h1>
<fieldset><legend>Town</legend><asp:RadioButtonList runat="server" ID="Town">
<asp:ListItem Text="Ashby" /><asp:ListItem Text="Brook" /><asp:ListItem Text="Dale" />
</asp:RadioButtonList></fieldset>
<asp:Button runat="server" ID="On" Text="Next" OnClick="Next" />
</form></body></html>
