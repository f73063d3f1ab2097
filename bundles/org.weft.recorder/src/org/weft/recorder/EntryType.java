package org.weft.recorder;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.model.Collective;

/**
 * The types of a log's entries, with their values. A message's are a communicator, a peer, a tag,
 * bytes and a request. Handles are as the process has them. Logs outlive the command that wrote
 * them, so a change here needs a new {@link LogDirectory#FORMAT}.
 */
enum EntryType {
  /** The calling context, shifted left by 16, and the call's index in the directory's manifest. */
  ENTER,
  LEAVE,
  SEND,
  ISEND,
  SEND_INIT,
  RECEIVE,
  POST,
  RECEIVE_INIT,
  /** The send of an {@code MPI_Isendrecv}, which shares its request with the receive. */
  EXCHANGE_SEND,
  /** A posted receive whose completion has no valid status. */
  POST_WITHOUT_STATUS,
  /** A message, and then its partition count. */
  PARTITIONED_SEND_INIT,
  PARTITIONED_RECEIVE_INIT,
  /** A request, and how many more of its partitions are ready. */
  READY,
  /** A request. */
  START,
  /** As a message, with whether it was cancelled instead of the communicator. */
  DONE,
  /** A request, and whether it was complete. */
  FREE,
  /** A matched message, and the request that receives it. */
  RENAME,
  /** Of the next send's payload. */
  HASH,
  /** A communicator, the root, the bytes sent and received, a request or 0, and the operation. */
  COLLECTIVE,
  ICOLLECTIVE,
  COLLECTIVE_INIT,
  /**
   * A communicator or window, its parent or 0, its constructor's tag, and its world ranks. An
   * inter-communicator's remote group comes first.
   */
  GROUP,
  REMOTE_GROUP,
  /** A communicator. */
  FORGET,
  /** A file; the text is its path. */
  OPENED,
  /** A file. */
  VIEW,
  /** A file, an offset or -1, and bytes. */
  ACCESS,
  /** Its end, an offset and bytes; the text is the function and the path. */
  POSIX,
  /**
   * A context, and the addresses of a call and of its function in the module that the text names;
   * the outermost comes first.
   */
  FRAME,
  /** 1 or -1; the text is the region. */
  MARK,
  /** What to add to the clock to get rank 0's. */
  CLOCK,
  /** A duration. */
  FLUSH,
  /** The components of {@link RankLogs.Identity}, in their order. */
  PROCESS;

  /** Marks the entries of the library's own messages, whose peers are world ranks. */
  static final int INNER = 0x80;

  /** Returns the same constants for C. */
  static String generateHeader() {
    return Stream.of(values())
        .map(EntryType::name)
        .collect(
            Collectors.joining(
                ", ",
                "enum { ",
                ", INNER = "
                    + INNER
                    + ", OTHER_OPERATION = "
                    + Collective.OTHER.ordinal()
                    + " };\n"));
  }
}
