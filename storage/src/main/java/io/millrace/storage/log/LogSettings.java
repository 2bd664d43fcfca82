package io.millrace.storage.log;

/**
 * How much disk a log uses.
 *
 * @param segmentBytes the size that segments grow to, as the log is used
 * @param spareBytes how much of what was released is kept for recycling. With at least what one
 *     flush releases, a steady load writes each byte of log once.
 */
public record LogSettings(int segmentBytes, long spareBytes) {}
