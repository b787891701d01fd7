package classifier

// Stored returns the number of inputs that o keeps.
func (o *Online[T]) Stored() int { return len(o.stored) }
