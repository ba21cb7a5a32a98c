// What the language has built in, and the standard types that calls chain through. `namespace std` is left out.

// A number of unknown width. A type that is promoted to another extends it.
struct __number {};
struct __int : __number {};
struct __unsigned : __number {};
struct __long : __number {};
struct __unsigned_long : __number {};
struct __long_long : __number {};
struct __unsigned_long_long : __number {};
struct __double : __number {};
struct __long_double : __number {};
struct __bool : __int {};
struct __char : __int {};
struct __unsigned_char : __int {};
struct __short : __int {};
struct __unsigned_short : __int {};
struct __float : __double {};

struct __void_pointer {};
template <class T> struct __pointer { T operator*(); T operator[](long); T operator->(); };

// The type of `a + b` and of the other arithmetic operators.
int __arithmetic(int, int);
__number __arithmetic(__number, __number);
template <class T> T* __arithmetic(T*, __number);
template <class T> long __arithmetic(T*, T*);
template <class T> __iterator<T> __arithmetic(__iterator<T>, __number);
string __arithmetic(string, string);
string __arithmetic(string, char);

template <class T> struct __iterator { T operator*(); T operator[](long); T* operator->(); };
template <class T> struct __reversed { T operator*(); T* operator->(); };
template <class T> struct __range {
  typedef T value_type;
  typedef __iterator<T> iterator;
  typedef __iterator<T> const_iterator;
  typedef __reversed<T> reverse_iterator;
  typedef __reversed<T> const_reverse_iterator;
  typedef size_t size_type;
  __iterator<T> begin(); __iterator<T> cbegin(); __reversed<T> rbegin(); __iterator<T> end();
  __iterator<T> erase(); __iterator<T> lower_bound(); __iterator<T> upper_bound();
  T& front(); T& back(); T& top(); T& emplace_back();
  size_t size(); size_t count(); bool empty();
};
template <class T> struct __sequence : __range<T> { T operator[](long); T& at(); T* data(); __iterator<T> insert(); };
template <class T> struct __set : __range<T> { __iterator<T> find(); pair<__iterator<T>, bool> insert(); };
template <class K, class V> struct __map : __set<pair<K, V>> {
  V operator[](K); V& at();
  pair<__iterator<pair<K, V>>, bool> emplace(); pair<__iterator<pair<K, V>>, bool> try_emplace();
};
// A member that these do not declare is looked for behind `->`, so they declare the names that a pointee may share.
template <class T> struct __owner {
  T operator*(); T operator[](long); T* operator->(); T* get(); T* release();
  void reset(); void swap(); long use_count(); bool unique();
};

template <class A, class B> struct pair { A first; B second; };
template <class T> struct vector : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct span : __sequence<T> { template <class U> span(U); };
template <class T> struct initializer_list : __range<T> {};
template <class T> struct queue : __range<T> {};
template <class T> struct stack : __range<T> {};
template <class T> struct priority_queue : __range<T> {};
template <class T> struct set : __set<T> {};
template <class T> struct multiset : __set<T> {};
template <class T> struct unordered_set : __set<T> {};
template <class K, class V> struct map : __map<K, V> {};
template <class K, class V> struct multimap : __map<K, V> {};
template <class K, class V> struct unordered_map : __map<K, V> {};
template <class K, class V> struct unordered_multimap : __map<K, V> {};
template <class T> struct unique_ptr : __owner<T> {};
template <class T> struct shared_ptr : __owner<T> { shared_ptr(unique_ptr<T>); };
template <class T> struct weak_ptr { weak_ptr(shared_ptr<T>); shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> struct optional {
  optional(T); T operator*(); T* operator->(); T& value(); T value_or(); T& emplace();
  void reset(); void swap(); bool has_value();
};
template <class T> struct reference_wrapper { operator T(); T get(); };
template <class T> struct atomic { operator T(); T load(); T exchange(); };
template <class T> struct future { T get(); };
template <class F> using function = F;

struct string_view : __sequence<char> { string_view(const char*); string_view substr(); size_t length(); };
struct string : __sequence<char> {
  string(const char*);
  operator string_view();
  const char* c_str(); string substr(); string append(); size_t length(); size_t find();
};

template <class C> using basic_string = string;

struct va_list {};
struct istream {};
struct ostream {};
struct iostream : istream, ostream {};
struct ifstream : istream {};
struct ofstream : ostream {};
struct fstream : iostream {};
struct istringstream : istream { string str(); };
struct ostringstream : ostream { string str(); };
struct stringstream : iostream { string str(); };

template <class T> T move(T);
template <class T> T forward(T);
template <class T> T min(T, T);
template <class T> T max(T, T);
template <class T> T* addressof(T);
template <class T> unique_ptr<T> make_unique();
template <class T> shared_ptr<T> make_shared();
template <class T> shared_ptr<T> static_pointer_cast();
template <class T> shared_ptr<T> dynamic_pointer_cast();
template <class A, class B> pair<A, B> make_pair(A, B);
template <class I, class U> I find(I, I, U);
template <class I, class U> I find_if(I, I, U);
string to_string();
size_t strlen();

// The C library. A file that calls one of these means the library's, not a replacement that it cannot see.
void abort(), abs(), accept(), access(), alloca(), asprintf(), assert(), atof(), atoi(), atol(), basename(), bind(),
    bsearch(), calloc(), chdir(), clock_gettime(), close(), closedir(), connect(), dirname(), dlclose(), dlerror(),
    dlopen(), dlsym(), dup(), dup2(), exit(), fclose(), fcntl(), fdopen(), fflush(), fgets(), fileno(), fopen(),
    fork(), fprintf(), fputs(), fread(), free(), freeaddrinfo(), fseek(), fstat(), fsync(), ftell(), ftruncate(),
    fwrite(), gai_strerror(), getaddrinfo(), getcwd(), getenv(), gethostname(), getline(), getnameinfo(), getopt(),
    getopt_long(), getpeername(), getpid(), getsockname(), getsockopt(), gettimeofday(), gmtime_r(), htonl(), htons(),
    inet_ntop(), inet_pton(), ioctl(), isalpha(), isatty(), isdigit(), isinf(), isnan(), isspace(), kill(), listen(),
    localtime_r(), log(), lseek(), lstat(), malloc(), memchr(), memcmp(), memcpy(), memmem(), memmove(), memset(),
    mkdir(), mkstemp(), mmap(), munmap(), nanosleep(), ntohl(), ntohs(), open(), opendir(), perror(), pipe(), poll(),
    pread(), printf(), pthread_cond_broadcast(), pthread_cond_destroy(), pthread_cond_init(), pthread_cond_signal(),
    pthread_cond_wait(), pthread_create(), pthread_join(), pthread_mutex_destroy(), pthread_mutex_init(),
    pthread_mutex_lock(), pthread_mutex_unlock(), pthread_once(), pthread_self(), puts(), pwrite(), qsort(), rand(),
    random(), read(), readdir(), readlink(), realloc(), realpath(), recv(), recvfrom(), rename(), rmdir(), select(),
    send(), sendto(), setenv(), setsockopt(), shutdown(), signal(), sleep(), snprintf(), socket(), sprintf(),
    sscanf(), stat(), strcasecmp(), strcat(), strchr(), strcmp(), strcpy(), strdup(), strerror(), strncasecmp(),
    strncmp(), strncpy(), strndup(), strnlen(), strrchr(), strsep(), strstr(), strtod(), strtok_r(), strtol(),
    strtoll(), strtoul(), strtoull(), time(), tolower(), toupper(), unlink(), usleep(), vasprintf(), vfprintf(),
    vsnprintf(), waitpid(), write(), writev();
void accept4(), asctime_r(), chmod(), ctime_r(), daemon(), dup3(), epoll_create(), epoll_create1(), epoll_ctl(),
    epoll_pwait(), epoll_wait(), execvp(), fchmod(), fdatasync(), ffs(), flock(), fnmatch(), fseeko(), ftello(),
    getdelim(), getifaddrs(), getpagesize(), getuid(), glob(), inet_aton(), link(), localtime(), memrchr(), mkdtemp(),
    mktime(), pipe2(), posix_memalign(), pthread_attr_init(), pthread_barrier_destroy(), pthread_barrier_init(),
    pthread_barrier_wait(), pthread_cond_timedwait(), pthread_detach(), pthread_sigmask(), putenv(), readv(),
    reallocarray(), recvmsg(), scandir(), sem_destroy(), sem_init(), sem_post(), sem_trywait(), sem_wait(), sendmsg(),
    sigaction(), socketpair(), stpcpy(), strcasestr(), strchrnul(), strerror_r(), strftime(), strptime(), strsignal(),
    symlink(), sysconf(), syslog(), timegm(), truncate(), unsetenv(), utimes();
