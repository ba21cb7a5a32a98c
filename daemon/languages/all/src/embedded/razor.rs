use super::check;

#[test]
fn a_component_is_one_part_of_a_class() {
    check(
        r#"
//- Shop.csproj
<Project><PropertyGroup><RootNamespace>Store</RootNamespace></PropertyGroup></Project>
//- Services.cs
namespace Store.Services;
public class Rates { public Rate Today() => null; public Rate[] All; }
public class Rate { public void Bump() {} }
public class PageBase { protected void Close() {} }
//- _Imports.razor
@using Store.Services
@inject Rates Shared
//- Parts/Badge.razor
<b>@Count</b>                                   <!-- ~> Count -->
@code { public int Count { get; set; } }
//- Pages/Tally.razor.cs
using Store.Services;
namespace Store.Pages;
public partial class Tally : PageBase {
    void Bump() { Reset(); }                    // -> Pages/Tally.razor Reset
}
//- Pages/Tally.razor
@page "/tally"                                  <!-- -> external -->
@inject Rates Rates
<b @onclick="Bump" title="Bump()">é</b>         <!-- ~> Pages/Tally.razor.cs Tally.Bump -->
<b @onclick="() => Close()">a@b.c @@Bump()</b>  <!-- -> Services.cs PageBase.Close -->
<p>@Shared.Today().Bump().</p>                  <!-- -> Services.cs Rates.Today; Services.cs Rate.Bump -->
@{ var today = Rates.Today(); }                 <!-- -> Services.cs Rates.Today -->
@foreach (var rate in Rates.All) {
    <p>it's <p>@rate.Bump()</p> }</p>           // -> Services.cs Rate.Bump
    @if (rate == null) { @:text @today.Bump()   // -> Services.cs Rate.Bump
    } else if (1 < 2) { <br> }
    else { Bump(); }                            // -> Pages/Tally.razor.cs Tally.Bump
}
<Badge Count="@(1 + 2)" /> <Router />           <!-- -> Parts/Badge.razor Badge; ? ~> Parts/Badge.razor Count -->
@code {
    string folder = @"C:\";
    object row = @<i>@Shared.Today()</i>;       // -> Services.cs Rates.Today
    void Reset() { Bump(); }                    // -> Pages/Tally.razor.cs Tally.Bump
}
"#,
    );
}

#[test]
fn a_view_has_a_model() {
    check(
        r#"
//- Order.cs
namespace Shop.Models;
public class Order { public string Email; public int Total() => 1; }
public class Refund { public int Total() => 1; }
//- Views/_ViewImports.cshtml
@using Shop.Models
//- Views/Orders/Show.cshtml
@model Order
<input asp-for="Email">                         <!-- ~> Order.cs Order.Email -->
@section Scripts {
<script>if (a<b) show(@Model.Total());</script> <!-- -> Order.cs Order.Total -->
}
//- Views/Orders/Refund.cshtml
@model Refund
@Model.Total()                                  <!-- -> Order.cs Refund.Total -->
"#,
    );
}
