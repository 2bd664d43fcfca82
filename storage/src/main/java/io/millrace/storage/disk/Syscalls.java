package io.millrace.storage.disk;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.millrace.stages.Libc;
import io.millrace.storage.disk.DiskException.Kind;
import io.netty.channel.unix.Errors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** Linux's blocking calls on file descriptors, which the ring needs and the JDK hides. */
final class Syscalls {
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  private static final int ENOENT = 2;
  private static final int EINVAL = 22;
  private static final int ENOSPC = 28;
  private static final int EDQUOT = 122;

  private static final int O_RDWR = 0x2;
  private static final int O_CREAT = 0x40;
  private static final int O_TRUNC = 0x200;
  private static final int O_DSYNC = 0x1000;
  private static final int O_CLOEXEC = 0x80000;
  private static final int O_DIRECT =
      System.getProperty("os.arch").equals("aarch64") ? 0x10000 : 0x4000;
  private static final int OWNER_ONLY = 0600;
  private static final int SEEK_END = 2;

  private static final MethodHandle OPEN = function("open");
  private static final MethodHandle LSEEK = function("lseek");
  private static final MethodHandle CLOSE = function("close");

  /** A call set errno. */
  static final class Failure extends IOException {
    private static final long serialVersionUID = 1;

    private final int errno;

    Failure(int errno) {
      super(describe(errno));
      this.errno = errno;
    }

    Kind kind() {
      return switch (errno) {
        case ENOENT -> Kind.NOT_FOUND;
        case ENOSPC, EDQUOT -> Kind.FULL;
        default -> Kind.OTHER;
      };
    }

    /** Netty has the system's words, after a prefix of its own. */
    private static String describe(int errno) {
      String message = String.valueOf(Errors.newIOException("", -errno).getMessage());
      return message.substring(message.lastIndexOf(':') + 1).strip();
    }
  }

  private Syscalls() {}

  /** Goes past the page cache, unless the file system refuses. */
  static int open(Path file, Disk.Mode mode) throws Failure {
    int flags =
        switch (mode) {
          case READ -> O_CLOEXEC;
          case CREATE -> O_CLOEXEC | O_RDWR | O_CREAT | O_TRUNC;
          case SYNCHRONOUS -> O_CLOEXEC | O_RDWR | O_CREAT | O_DSYNC;
        };
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(file.toString()).address();
      try {
        return (int) call(OPEN, name, flags | O_DIRECT, OWNER_ONLY, 0);
      } catch (Failure e) {
        if (e.errno != EINVAL) {
          throw e;
        }
        return (int) call(OPEN, name, flags, OWNER_ONLY, 0);
      }
    }
  }

  static long size(int descriptor) throws Failure {
    return call(LSEEK, descriptor, 0, SEEK_END, 0);
  }

  static void close(int descriptor) throws Failure {
    call(CLOSE, descriptor, 0, 0, 0);
  }

  /** All take their arguments in registers, so one signature, linked once, serves them all. */
  private static MethodHandle function(String name) {
    return Libc.function(
        name,
        FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
        Linker.Option.captureCallState("errno"));
  }

  private static long call(MethodHandle function, long a, long b, long c, long d) throws Failure {
    long result;
    int errno;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      result = (long) function.invokeExact(state, a, b, c, d);
      errno = state.get(JAVA_INT, 0);
    } catch (Throwable e) {
      throw new IllegalStateException("the C library could not be called", e);
    }
    if (function.equals(LSEEK) ? result == -1 : (int) result == -1) {
      throw new Failure(errno);
    }
    return result;
  }
}
