package archive

import "time"

// MinAge is the age under which no entry is dropped, whatever the limits.
const MinAge = 24 * time.Hour
