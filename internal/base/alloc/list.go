package alloc

// A List collects an unknown number of elements in blocks. Appending them to
// one slice would go through five times the memory that they end up in.
type List[T any] struct {
	full [][]T
	last []T
}

const blockLength = 1 << 10

// Add appends an element.
func (l *List[T]) Add(element T) {
	if len(l.last) == blockLength {
		l.full, l.last = append(l.full, l.last), make([]T, 0, blockLength)
	}
	l.last = append(l.last, element)
}

// Len returns the number of elements.
func (l *List[T]) Len() int { return len(l.full)*blockLength + len(l.last) }

// Take returns the elements, and empties the list.
func (l *List[T]) Take() []T {
	all := Make[T](l.Len())[:0]
	for _, block := range append(l.full, l.last) {
		all = append(all, block...)
	}
	*l = List[T]{}
	return all
}
