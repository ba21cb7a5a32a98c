// The libraries that applications pass their own types through. An installed library's own
// declarations come first. Extension methods are written as members of the type that they extend.

// Dependency injection, options and hosting.
interface IServiceProvider {
    T GetService<T>(); Object GetService(Type type); T GetRequiredService<T>(); Object GetRequiredService(Type type);
    T GetKeyedService<T>(Object key); T GetRequiredKeyedService<T>(Object key); IEnumerable<T> GetServices<T>();
    IServiceScope CreateScope(); IServiceScope CreateAsyncScope();
}
sealed class ServiceProvider : IServiceProvider, IKeyedServiceProvider, IDisposable, IAsyncDisposable {}
interface IServiceScope : IDisposable { IServiceProvider ServiceProvider { get; } }
interface IServiceScopeFactory { IServiceScope CreateScope(); IServiceScope CreateAsyncScope(); }
interface IServiceCollection : IList<ServiceDescriptor> {
    IServiceCollection AddSingleton(Func<IServiceProvider, Object> make = null); void TryAddSingleton(Func<IServiceProvider, Object> make = null);
    IServiceCollection AddScoped(Func<IServiceProvider, Object> make = null); void TryAddScoped(Func<IServiceProvider, Object> make = null);
    IServiceCollection AddTransient(Func<IServiceProvider, Object> make = null); void TryAddTransient(Func<IServiceProvider, Object> make = null);
    IServiceCollection Configure<T>(Action<T> configure); IServiceCollection Configure<T>(IConfiguration section);
    ServiceProvider BuildServiceProvider(Object options = null);
}
class ServiceCollection : IServiceCollection {}
static class ActivatorUtilities { T CreateInstance<T>(IServiceProvider services, params Object[] values); }
interface IOptions<T> { T Value { get; } }
interface IOptionsSnapshot<T> : IOptions<T> { T Get(String name); }
interface IOptionsMonitor<T> { T CurrentValue { get; } T Get(String name); }
interface IConfiguration {
    String this[String key] { get; } T Get<T>(); T GetValue<T>(String key, T fallback = null);
    IConfigurationSection GetSection(String key); IConfigurationSection GetRequiredSection(String key);
}
interface IConfigurationSection : IConfiguration { String Value { get; } }
interface IConfigurationRoot : IConfiguration {}
sealed class ConfigurationManager : IConfigurationManager, IConfigurationBuilder, IConfigurationRoot, IDisposable {}
interface IHost : IDisposable { IServiceProvider Services { get; } }
interface IHostApplicationBuilder {
    IServiceCollection Services { get; } ConfigurationManager Configuration { get; }
    ILoggingBuilder Logging { get; } IHostEnvironment Environment { get; }
}
sealed class HostApplicationBuilder : IHostApplicationBuilder { IHost Build(); }
interface IHostBuilder {
    IHostBuilder ConfigureServices(Action<IServiceCollection> configure);
    IHostBuilder ConfigureServices(Action<HostBuilderContext, IServiceCollection> configure); IHost Build();
}
static class Host {
    HostApplicationBuilder CreateApplicationBuilder(Object args = null); IHostBuilder CreateDefaultBuilder(String[] args = null);
}

// ASP.NET Core.
sealed class WebApplicationBuilder : IHostApplicationBuilder { IHostBuilder Host; IWebHostBuilder WebHost; WebApplication Build(); }
interface IApplicationBuilder { IServiceProvider ApplicationServices { get; } }
sealed class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder, IAsyncDisposable {
    WebApplicationBuilder CreateBuilder(Object args = null); WebApplicationBuilder CreateSlimBuilder(Object args = null);
    IConfiguration Configuration; ILogger Logger;
}
sealed class WebAssemblyHostBuilder { WebAssemblyHostBuilder CreateDefault(String[] args = null); IServiceCollection Services; }
class HttpContext { IServiceProvider RequestServices; ClaimsPrincipal User; HttpRequest Request; HttpResponse Response; ISession Session; }
interface IHttpContextAccessor { HttpContext HttpContext { get; } }

// HTTP and JSON.
class HttpClient : HttpMessageInvoker, IDisposable {
    Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellation = null);
    Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, HttpCompletionOption completion, CancellationToken cancellation = null);
    Task<HttpResponseMessage> GetAsync(String address, CancellationToken cancellation = null);
    Task<HttpResponseMessage> PostAsync(String address, HttpContent content, CancellationToken cancellation = null);
    Task<HttpResponseMessage> PutAsync(String address, HttpContent content, CancellationToken cancellation = null);
    Task<T> GetFromJsonAsync<T>(Object address, params Object[] options);
}
class HttpRequestMessage : IDisposable { Uri RequestUri; HttpContent Content; }
class HttpResponseMessage : IDisposable { HttpContent Content; }
class HttpContent : IDisposable { Task<String> ReadAsStringAsync(CancellationToken cancellation = null); Task<T> ReadFromJsonAsync<T>(params Object[] options); }
static class JsonSerializer {
    T Deserialize<T>(params Object[] input); ValueTask<T> DeserializeAsync<T>(params Object[] input); String Serialize(params Object[] input);
}
static class JsonConvert { T DeserializeObject<T>(params Object[] input); String SerializeObject(params Object[] input); }

// Entity Framework Core. A query stays an IQueryable, on which projects write extensions.
interface IQueryable<T> : IEnumerable<T> {
    IQueryable<R> Select<R>(Func<T, R> map); IQueryable<T> Where(Predicate<T> keep); IQueryable<T> Skip(Int32 count); IQueryable<T> Take(Int32 count);
    IQueryable<T> OrderBy<K>(Func<T, K> key); IQueryable<T> OrderByDescending<K>(Func<T, K> key);
    IQueryable<T> ThenBy<K>(Func<T, K> key); IQueryable<T> ThenByDescending<K>(Func<T, K> key);
    IQueryable<T> Include<P>(Func<T, P> path); IQueryable<T> ThenInclude(Object path); IQueryable<T> AsNoTracking(); IQueryable<T> AsSplitQuery();
    Task<List<T>> ToListAsync(CancellationToken cancellation = null); Task<T[]> ToArrayAsync(CancellationToken cancellation = null);
    Task<T> FirstAsync(Predicate<T> test = null, CancellationToken cancellation = null);
    Task<T> FirstOrDefaultAsync(Predicate<T> test = null, CancellationToken cancellation = null);
    Task<T> SingleAsync(Predicate<T> test = null, CancellationToken cancellation = null);
    Task<T> SingleOrDefaultAsync(Predicate<T> test = null, CancellationToken cancellation = null);
    Task<Boolean> AnyAsync(Predicate<T> test = null, CancellationToken cancellation = null);
    Task<Int32> CountAsync(Predicate<T> test = null, CancellationToken cancellation = null);
}
class DbSet<T> : IQueryable<T> { T Find(params Object[] keys); ValueTask<T> FindAsync(params Object[] keys); }

// Moq and NSubstitute.
class Mock { T Of<T>(); Mock<T> Get<T>(T mocked); }
class Mock<T> : Mock {
    T Object; ISetup Setup(Action<T> call); ISetup SetupGet(Action<T> read); ISetup SetupSequence(Action<T> call);
    void Verify(Action<T> call = null, params Object[] expectations);
}
static class It { T IsAny<T>(); T Is<T>(Predicate<T> test); }
static class Substitute { T For<T>(params Object[] values); }
static class Arg { T Any<T>(); T Is<T>(Predicate<T> test); }
