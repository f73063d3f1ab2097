package org.weft.model;

import it.unimi.dsi.fastutil.ints.IntList;

/**
 * A group of ranks that exchange messages.
 *
 * @param group the world rank of each member; empty if each process is alone in it
 * @param remote the other side of an inter-communicator, else empty
 * @param worldPeers whether events give peers as world ranks already
 */
public record Communicator(String name, IntList group, IntList remote, boolean worldPeers) {
  /** The name of one that the MPI library uses for its own messages. */
  public static final String INTERNAL = "internal";

  /** The world rank that the given world rank means by a peer, or {@link Signature#NONE}. */
  public int worldRank(int peer, int rank) {
    if (worldPeers) {
      return peer;
    }
    if (group.isEmpty()) {
      return peer == 0 ? rank : Signature.NONE;
    }
    IntList peers = remote.isEmpty() || remote.contains(rank) ? group : remote;
    return peer >= 0 && peer < peers.size() ? peers.getInt(peer) : Signature.NONE;
  }
}
