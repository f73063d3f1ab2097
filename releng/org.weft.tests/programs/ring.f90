! Passes numbers round a ring, through the old and the new Fortran bindings.
subroutine shift_old(me, np)
  use mpi
  integer :: me, np, got, error, requests(2)
  call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(me, 1, MPI_INTEGER, mod(me + 1, np), 1, MPI_COMM_WORLD, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
end subroutine

program ring
  use mpi_f08
  integer :: me, np, step
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Comm_size(MPI_COMM_WORLD, np)
  do step = 1, 5
    call shift_old(me, np)
  end do
  call MPI_Sendrecv_replace(step, 1, MPI_INTEGER, mod(me + 1, np), 2, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  call MPI_Allreduce(MPI_IN_PLACE, step, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call MPI_Finalize()
end program
