"""What comparing surfaces needs to know about Go's built-in names and standard library."""

BUILT_IN_TYPES = {
    *("bool", "string", "byte", "rune", "error", "any", "comparable", "uintptr"),
    *("int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64"),
    *("float32", "float64", "complex64", "complex128"),
}
UNSIGNED_BITS = {"byte": 8, "uint16": 16, "uint32": 32, "uint64": 64, "uint": 64, "uintptr": 64}

ALIASES = {
    '"os".FileInfo': '"io/fs".FileInfo',
    '"os".FileMode': '"io/fs".FileMode',
    '"os".DirEntry': '"io/fs".DirEntry',
    '"os".PathError': '"io/fs".PathError',
    '"golang.org/x/net/context".Context': '"context".Context',
    '"golang.org/x/net/context".CancelFunc': '"context".CancelFunc',
}
RESULTS = {'"errors".New': "error", '"fmt".Errorf': "error", '"regexp".MustCompile': '*"regexp".Regexp'}

DURATION = '"time".Duration'
DURATIONS = {
    '"time".Nanosecond': 1,
    '"time".Microsecond': 10**3,
    '"time".Millisecond': 10**6,
    '"time".Second': 10**9,
    '"time".Minute': 60 * 10**9,
    '"time".Hour': 3600 * 10**9,
}

_READ = ("Read", ["p: []byte"], "(int, error)")
_WRITE = ("Write", ["p: []byte"], "(int, error)")
_CLOSE: tuple[str, list[str], str] = ("Close", [], "error")
# The interfaces that are often embedded, with the name, the parameters and the result of each method.
INTERFACES: dict[str, list[tuple[str, list[str], str]]] = {
    "any": [],
    "error": [("Error", [], "string")],
    '"fmt".Stringer': [("String", [], "string")],
    '"io".Reader': [_READ],
    '"io".Writer': [_WRITE],
    '"io".Closer': [_CLOSE],
    '"io".ReadCloser': [_READ, _CLOSE],
    '"io".WriteCloser': [_WRITE, _CLOSE],
    '"io".ReadWriter': [_READ, _WRITE],
    '"io".ReadWriteCloser': [_READ, _WRITE, _CLOSE],
    '"sync".Locker': [("Lock", [], ""), ("Unlock", [], "")],
    '"net/http".Handler': [("ServeHTTP", ['w: "net/http".ResponseWriter', 'r: *"net/http".Request'], "")],
}

# The methods of the locks that structs often embed.
LOCKS = {
    '"sync".Mutex': ("Lock", "Unlock", "TryLock"),
    '"sync".RWMutex': ("Lock", "Unlock", "TryLock", "RLock", "RUnlock", "TryRLock", "RLocker"),
}

COMPARABLE_PACKAGES = ("time", "context", "io", "io/fs", "sync/atomic", "net/netip", "encoding", "hash", "unsafe")
COMPARABLE_TYPES = {
    *('"sync".Mutex', '"sync".RWMutex', '"sync".Once', '"sync".WaitGroup', '"sync".Locker', '"fmt".Stringer'),
    *('"reflect".Type', '"reflect".Kind', '"reflect".Value', '"net".Conn', '"net".Addr', '"net".Listener'),
    *('"net/http".Handler', '"net/http".ResponseWriter', '"net/http".RoundTripper', '"net/http".CookieJar'),
    *('"net/http".SameSite', '"net/url".URL', '"os".Signal', '"log/slog".Level', '"log/slog".Handler'),
}
INCOMPARABLE_TYPES = {
    *('"bytes".Buffer', '"strings".Builder', '"sync".Pool', '"net".IP', '"net".IPNet', '"math/big".Int'),
    *('"net/http".Header', '"net/http".HandlerFunc', '"net/url".Values', '"encoding/json".RawMessage'),
    '"context".CancelFunc',
}


def is_standard(address: str) -> bool:
    return bool(address) and "." not in address.partition("/")[0]
