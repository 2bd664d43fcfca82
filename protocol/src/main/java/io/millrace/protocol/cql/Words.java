package io.millrace.protocol.cql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One parser's cache of the words that it has met, keywords and names alike, so that a known word
 * costs one look-up and no garbage. Two-way set-associative: the bound holds whatever clients send.
 */
final class Words {
  /** A word's key is the word read as a number, with one digit for each folded character. */
  static final int RADIX = 38;

  /** Up to this length a key cannot overflow, so equal keys mean equal words. */
  private static final int EXACT_LENGTH = 12;

  /** Set in every other key, and in no exact one. */
  private static final long INEXACT = Long.MIN_VALUE;

  private static final int MAX_CACHED_LENGTH = 64;
  private static final int SLOT_BITS = 11;

  /** What a word means: {@code text} is the name that it gives, were it used as one. */
  record Word(long key, String text, Token token) {}

  private final @Nullable Word[] slots = new Word[1 << SLOT_BITS];

  /** Returns the unquoted word in {@code [from, to)}, whose key the lexer has computed. */
  Word unquoted(long key, byte[] source, int from, int to) {
    if (to - from > EXACT_LENGTH) {
      return find(key | INEXACT, source, from, to, false);
    }
    Word word = slots[slot(key)];
    return word != null && word.key == key ? word : find(key, source, from, to, false);
  }

  /** Returns the name whose exact UTF-8 is in {@code [from, to)}. */
  Word quoted(byte[] source, int from, int to) {
    long key = 0;
    for (int i = from; i < to; i++) {
      key = key * 257 + source[i];
    }
    return find(key | INEXACT, source, from, to, true);
  }

  private Word find(long key, byte[] source, int from, int to, boolean quoted) {
    int slot = slot(key);
    for (int way = 0; way < 2; way++) {
      Word word = slots[slot + way];
      if (word != null && word.key == key && spells(word, source, from, to, quoted)) {
        return word;
      }
    }
    Word word;
    if (quoted) {
      word = new Word(key, new String(source, from, to - from, UTF_8), Token.QUOTED_NAME);
    } else {
      String text = new String(source, from, to - from, ISO_8859_1).toLowerCase(Locale.ROOT);
      word = new Word(key, text, Token.ofWord(text));
    }
    if (to - from <= MAX_CACHED_LENGTH && word.text.length() == to - from) {
      slots[slot + 1] = slots[slot];
      slots[slot] = word;
    }
    return word;
  }

  /** Compares bytes with characters, which is why only ASCII words are cached. */
  private static boolean spells(Word word, byte[] source, int from, int to, boolean quoted) {
    if (quoted != (word.token == Token.QUOTED_NAME) || word.text.length() != to - from) {
      return false;
    }
    for (int i = from; i < to; i++) {
      int c = source[i];
      if (word.text.charAt(i - from) != (!quoted && c >= 'A' && c <= 'Z' ? c | 0x20 : c)) {
        return false;
      }
    }
    return true;
  }

  private static int slot(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS)) & ~1;
  }
}
