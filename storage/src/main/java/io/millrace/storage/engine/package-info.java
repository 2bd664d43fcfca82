/** What a store does with its log, memtables, cache and files. Only {@code Store} calls it. */
@NullMarked
package io.millrace.storage.engine;

import org.jspecify.annotations.NullMarked;
