/** Immutable sorted files: their format, writer, cursor and checks. */
@NullMarked
package io.millrace.storage.file;

import org.jspecify.annotations.NullMarked;
