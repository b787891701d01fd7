package linear

// Extent measures the current shard, without its held documents if trial is set.
func (s *Stream) Extent(trial bool) Extent {
	if trial {
		return s.fold.extent(s.held)
	}
	return s.fold.extent(nil)
}
