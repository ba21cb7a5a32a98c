//! The project's types on their way through libraries that are not installed.

use fgd_fixture::check_calls;

use super::CSHARP;

#[test]
fn a_service_has_the_type_that_was_asked_for() {
    check_calls(
        CSHARP,
        r#"
//- Program.cs
class Mailer { public void Send() {} }
class Decoy { public void Send() {} }
static class Wiring {
    public static void AddMail(this IServiceCollection services) {}
    public static void MapMail(this IEndpointRouteBuilder routes) {}
}
static class LogWiring {
    public static void AddMail(this ILoggingBuilder logging) {}
    public static void Indent(this ILogger logger) {}
}
class Program {
    void Main(IOptions<Mailer> options, ILogger<Mailer> logger) {
        logger.Indent();                                    // -> LogWiring.Indent
        var builder = WebApplication.CreateBuilder();       // -> external
        builder.Services.AddMail();                         // -> Wiring.AddMail
        builder.Logging.AddMail();                          // -> LogWiring.AddMail
        new ServiceCollection().AddMail();                  // -> external; Wiring.AddMail
        builder.Services.AddScoped(                         // -> external
            services => services.GetService<Mailer>().Send()); // -> external; Mailer.Send
        var app = builder.Build();                          // -> external
        app.MapMail();                                      // -> Wiring.MapMail
        var scope = app.Services.CreateScope();             // -> external
        scope.ServiceProvider.GetRequiredService<Mailer>().Send(); // -> external; Mailer.Send
        options.Value.Send();                               // -> Mailer.Send
    }
}
"#,
    );
}

#[test]
fn queries_mocks_and_json_keep_their_types() {
    check_calls(
        CSHARP,
        r#"
//- Shop.cs
class Order { public int Total() => 1; }
class Decoy { public int Total() => 2; }
static class Paging { public static IQueryable<T> Page<T>(this IQueryable<T> rows) => rows; }
class Shop {
    async Task Run(DbSet<Order> orders, Mock<Order> mock, HttpResponseMessage response) {
        var open = orders.Where(order => order.Total() > 0);  // -> external; Order.Total
        (await open.Page().FirstAsync()).Total();             // -> Paging.Page; external; Order.Total
        mock.Setup(order => order.Total());                   // -> external; Order.Total
        mock.Object.Total();                                  // -> Order.Total
        Substitute.For<Order>().Total();                      // -> external; Order.Total
        JsonSerializer.Deserialize<Order>("{}").Total();      // -> external; Order.Total
        (await response.Content.ReadFromJsonAsync<Order>()).Total(); // -> external; Order.Total
    }
}
"#,
    );
}

#[test]
fn a_method_of_a_standard_type_comes_before_an_extension() {
    check_calls(
        CSHARP,
        r#"
//- Shop.cs
static class Extras {
    public static void AddRange<T>(this ICollection<T> items, IEnumerable<T> more) {}
    public static bool Contains(this string text, string part, StringComparison comparison) => true;
    public static void SendAsync(this HttpClient client, HttpMethod method, Uri address) {}
}
class Shop {
    void Run(List<int> list, HashSet<int> set, HttpClient client, HttpRequestMessage request,
             CancellationToken cancellation, HttpMethod method, Uri address) {
        list.AddRange(set);                                // -> external
        list.AddRange([1, 2]);                             // -> external
        set.AddRange(list);                                // -> Extras.AddRange
        "cart".Contains("art", StringComparison.Ordinal);  // -> external
        client.SendAsync(request, cancellation);           // -> external
        client.SendAsync(method, address);                 // -> Extras.SendAsync
    }
}
"#,
    );
}
