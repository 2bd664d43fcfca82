package io.millrace.replica;

/**
 * A place between two rows, from which a read can go on.
 *
 * @param afterEntry the entry key beyond which the partition is still unread
 * @param hadRows whether the partition has given a row, after which its static cells no longer
 *     stand as a row of their own
 */
@SuppressWarnings("ArrayRecordComponent") // Opaque bytes that are never compared as a record.
public record Position(long token, byte[] key, byte[] afterEntry, boolean hadRows) {}
