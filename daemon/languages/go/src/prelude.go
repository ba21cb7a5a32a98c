// The built-in containers, with what a `range` over each yields, and the standard generics that calls chain through.
package builtin

type __slice[T any] struct {
	__key   int
	__value T
}

type __map[K, V any] struct {
	__key   K
	__value V
}

type __chan[T any] struct{ __key T }

type Seq[T any] struct{ __key T }

type Seq2[K, V any] struct {
	__key   K
	__value V
}

type Pointer[T any] struct{}

func (p *Pointer[T]) Load() *T
func (p *Pointer[T]) Swap(value *T) *T

func AsType[E any](err error) (E, bool)
func Backward[T any](values []T) Seq2[int, T]
func Clone[T any](values T) T
func Collect[T any](values Seq[T]) []T
func OnceValue[T any](make func() T) func() T

func append[T any](values T, more ...any) T
func min[T any](values ...T) T
func max[T any](values ...T) T
func cap()
func clear()
func close()
func complex()
func copy()
func delete()
func imag()
func len()
func make()
func new()
func panic()
func print()
func println()
func real()
func recover()

type (
	any        interface{}
	comparable interface{}
	error      interface{}
	bool       struct{}
	byte       struct{}
	complex64  struct{}
	complex128 struct{}
	float32    struct{}
	float64    struct{}
	int        struct{}
	int8       struct{}
	int16      struct{}
	int32      struct{}
	int64      struct{}
	rune       struct{}
	string     struct{}
	uint       struct{}
	uint8      struct{}
	uint16     struct{}
	uint32     struct{}
	uint64     struct{}
	uintptr    struct{}
)
