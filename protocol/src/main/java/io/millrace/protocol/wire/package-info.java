/** Frames and messages of the native protocol, over heap byte arrays. */
@NullMarked
package io.millrace.protocol.wire;

import org.jspecify.annotations.NullMarked;
