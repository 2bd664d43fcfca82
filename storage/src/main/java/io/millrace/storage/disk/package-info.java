/** Asynchronous direct I/O for one shard: on io_uring, on helper threads, or simulated. */
@NullMarked
package io.millrace.storage.disk;

import org.jspecify.annotations.NullMarked;
