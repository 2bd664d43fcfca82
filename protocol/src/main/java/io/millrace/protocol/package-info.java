/** What every part of the protocol shares: errors and consistency levels. */
@NullMarked
package io.millrace.protocol;

import org.jspecify.annotations.NullMarked;
