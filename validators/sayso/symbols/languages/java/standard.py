"""What comparing surfaces needs to know about Java's own classes, which go by their simple names here."""

import re

CONSTANT_TYPES = {"boolean", "byte", "short", "char", "int", "long", "float", "double", "String", "java.lang.String"}
SIGNED_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
CONSTANTS = {
    "Integer.MAX_VALUE": 2**31 - 1,
    "Integer.MIN_VALUE": -(2**31),
    "Long.MAX_VALUE": 2**63 - 1,
    "Long.MIN_VALUE": -(2**63),
    "Byte.SIZE": 8,
    "Integer.SIZE": 32,
    "Long.SIZE": 64,
}

# Every object has these, by name and erased parameters.
OBJECT_METHODS = {("equals", ("Object",)), ("hashCode", ()), ("toString", ()), ("finalize", ())}
MARKER_INTERFACES = ("Serializable", "Cloneable", "RandomAccess", "EventListener", "Object")

UNCHECKED_EXCEPTION = re.compile(
    r"(?:Runtime|IllegalArgument|IllegalState|NullPointer|UnsupportedOperation|\w*IndexOutOfBounds|ClassCast"
    r"|NumberFormat|Arithmetic|NoSuchElement|Security|UncheckedIO|ConcurrentModification|DateTime|DateTimeParse"
    r"|PatternSyntax|MissingResource|RejectedExecution|Cancellation|Completion|BufferOverflow|BufferUnderflow"
    r"|IllegalFormat|IllegalCharsetName|UnsupportedCharset|InvalidPath|IllegalMonitorState|ArrayStore)Exception"
    r"|(?:Assertion|Linkage|OutOfMemory|StackOverflow|NoClassDefFound|IO|Internal)?Error"
)

SUPERTYPES = {
    "Closeable": "AutoCloseable",
    "Collection": "Iterable",
    "List": "Collection",
    "Set": "Collection",
    "Queue": "Collection",
    "Deque": "Queue",
    "SortedSet": "Set",
    "SortedMap": "Map",
    "ConcurrentMap": "Map",
    "CompletableFuture": "Future",
    "Exception": "Throwable",
    "Throwable": "Serializable",
    "RuntimeException": "Exception",
    "IllegalArgumentException": "RuntimeException",
    "IllegalStateException": "RuntimeException",
    "UncheckedIOException": "RuntimeException",
    "IOException": "Exception",
    "EOFException": "IOException",
    "FileNotFoundException": "IOException",
    "MalformedURLException": "IOException",
    "UnsupportedEncodingException": "IOException",
    "InputStream": "Closeable",
    "OutputStream": "Closeable",
    "Reader": "Closeable",
    "Writer": "Closeable",
    "FilterInputStream": "InputStream",
    "FilterOutputStream": "OutputStream",
}


def simple_name(name: str) -> str:
    return name.partition("<")[0].rpartition(".")[2]


def is_standard(name: str) -> bool:
    """Tell whether a class is Java's own. One without a package is taken to be from `java.lang`."""
    return "." not in name.partition("<")[0] or name.startswith("java.")


def known_supertypes(name: str) -> list[str]:
    """Return the simple names of what one of Java's own classes is known to be, apart from itself."""
    supertypes = []
    simple = simple_name(name) if is_standard(name) else ""
    while simple in SUPERTYPES:
        simple = SUPERTYPES[simple]
        supertypes.append(simple)
    return supertypes
