package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Region;

/** The spellings of MPI's functions. */
class MpiNamesTest {
  @ParameterizedTest
  @CsvSource({
    "MPI_Send_c, SEND,",
    "mpi_isend_f08_, SEND,",
    "PMPI_Psend_init, SEND,",
    "MPI_Pready_range, SEND,",
    "MPI_Precv_init, RECEIVE,",
    "MPI_Isendrecv_replace_c, RECEIVE,",
    "MPI_Recv(), RECEIVE,",
    "MPI_Parrived, WAIT,",
    "MPI_Allreduce_c, COLLECTIVE, ALLREDUCE",
    "mpi_bcast_c_f08ts_, COLLECTIVE, BROADCAST",
    "MPI_REDUCE_SCATTER_BLOCK, COLLECTIVE, REDUCE_SCATTER_BLOCK",
    "MPI_Bcast_init_c, COLLECTIVE,",
    "MPI_Ibarrier, COLLECTIVE,",
    "MPI_Neighbor_alltoallw_init, COLLECTIVE,",
    "MPI_File_write_all_c, IO,",
    "MPI_Reduce_local, MPI,",
    "MPI_Comm_f2c, MPI,",
    "MPI_Session_init, MPI,",
    "mpi_solver,,",
    "MPI_send_halo,,"
  })
  void aNameGivesTheCategoryAndTheBlockingOperation(
      String name, Category category, Collective operation) {
    assertEquals(Optional.ofNullable(category), Category.ofMpiCall(name));
    assertEquals(Optional.ofNullable(operation), Collective.ofCall(name));
  }

  @Test
  void fortranSpellingsStartAndFinishMpi() {
    assertTrue(new Region("MPI_Init_thread_f08", Category.MPI, "", 0).starts());
    assertTrue(new Region("mpi_finalize_f08_", Category.MPI, "", 0).finishes());
    assertFalse(new Region("MPI_Finalized", Category.MPI, "", 0).finishes());
  }
}
