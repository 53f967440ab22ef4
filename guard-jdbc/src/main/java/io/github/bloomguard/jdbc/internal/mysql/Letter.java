package io.github.bloomguard.jdbc.internal.mysql;

/**
 * What a collation says of one character.
 *
 * @param isStorable whether the character set has it. If not, the rest means nothing.
 */
@SuppressWarnings("ArrayRecordComponent")
record Letter(char code, boolean isStorable, byte[] weights, String upper, String lower) {}
