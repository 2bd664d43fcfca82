/** The file that says which of a shard's files are live, and where its log begins. */
@NullMarked
package io.millrace.storage.manifest;

import org.jspecify.annotations.NullMarked;
