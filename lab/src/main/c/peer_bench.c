/* Times MPI collectives by the method in docs/comparing.md. Prints a CSV row per round:
 * op,method,ranks,bytes,ns,hop_ns
 * usage: peer_bench OP[,OP...] plain|touch BYTES[,BYTES...] [SECONDS_PER_POINT]
 * The three allreduces with a colon in their names are those of muster bench's --type, --op and --style. */
#include <fcntl.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROUNDS = 7, WORDS_PER_LINE = 8, HOPS = 2000, STREAM_WINDOW = 16 };
typedef enum {
  BARRIER, BCAST, ALLTOALLV, ALLREDUCE, NONBLOCKING_SUM, FLOAT_SUM, DOUBLE_MAX, ALLGATHER, REDUCE, REDUCE_SCATTER,
  GATHER, SCATTER, PINGPONG, HALO, STREAM, OPS
} Op;
static const char *const NAMES[OPS] = {
    "barrier", "bcast", "alltoallv", "allreduce", "allreduce:nonblocking", "allreduce:float_sum",
    "allreduce:double_max", "allgather", "reduce", "reduce_scatter", "gather", "scatter", "pingpong", "halo", "stream"};

static int rank, size, *counts, *displs;
static int64_t *in, *out, step;
static size_t words, stride;
static _Atomic int64_t *flags; /* two cache lines for the hop probe; NULL unless there are 2 ranks */

static void produce(int64_t *block, int64_t value) {
  for (size_t i = 0; i < words; i += stride) block[i] = value;
}

static void consume(const int64_t *block, int64_t expected) {
  int64_t wrong = 0;
  for (size_t i = 0; i < words; i += stride) wrong |= block[i] ^ expected;
  if (wrong) {
    fprintf(stderr, "rank %d: wrong data at step %ld\n", rank, (long)step);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

/* A word of two equal floats. The value must be small enough to be exact. */
static int64_t floats(int64_t value) {
  union { float halves[2]; int64_t word; } both = {{value, value}};
  return both.word;
}

static int64_t doubled(int64_t value) {
  union { double number; int64_t word; } both = {value};
  return both.word;
}

/* Ranks 0 and 1 are a pair, 2 and 3 the next, and the two take turns to send. An odd last rank does nothing. */
static void in_pairs(int messages) {
  int partner = rank ^ 1, sends = step % 2 == rank % 2;
  if (partner == size) return;
  MPI_Request requests[STREAM_WINDOW];
  for (int tag = 0; sends && tag < messages; tag++) produce(in + tag * words, step + tag);
  if (messages > 1) {
    for (int tag = 0; tag < messages; tag++) {
      if (sends) MPI_Isend(in + tag * words, words, MPI_INT64_T, partner, tag, MPI_COMM_WORLD, &requests[tag]);
      else MPI_Irecv(out + tag * words, words, MPI_INT64_T, partner, tag, MPI_COMM_WORLD, &requests[tag]);
    }
    MPI_Waitall(messages, requests, MPI_STATUSES_IGNORE);
  } else if (sends) {
    MPI_Send(in, words, MPI_INT64_T, partner, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(out, words, MPI_INT64_T, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  for (int tag = 0; !sends && tag < messages; tag++) consume(out + tag * words, step + tag);
}

static void once(Op op) {
  int root = ++step % size;
  switch (op) {
    case BARRIER:
      MPI_Barrier(MPI_COMM_WORLD);
      break;
    case BCAST: {
      int64_t *buffer = rank == root ? in : out;
      if (rank == root) produce(buffer, step);
      MPI_Bcast(buffer, words, MPI_INT64_T, root, MPI_COMM_WORLD);
      if (rank != root) consume(buffer, step);
      break;
    }
    case ALLTOALLV:
      for (int peer = 0; peer < size; peer++) produce(in + peer * words, step + rank);
      MPI_Alltoallv(in, counts, displs, MPI_INT64_T, out, counts, displs, MPI_INT64_T, MPI_COMM_WORLD);
      for (int peer = 0; peer < size; peer++) consume(out + peer * words, step + peer);
      break;
    case ALLREDUCE:
      produce(in, step);
      MPI_Allreduce(in, out, words, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
      consume(out, step * size);
      break;
    case NONBLOCKING_SUM: {
      MPI_Request request;
      produce(in, step);
      MPI_Iallreduce(in, out, words, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      consume(out, step * size);
      break;
    }
    case FLOAT_SUM:
      produce(in, floats(step & 1023));
      MPI_Allreduce(in, out, 2 * words, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
      consume(out, floats((step & 1023) * size));
      break;
    case DOUBLE_MAX:
      produce(in, doubled(step + rank));
      MPI_Allreduce(in, out, words, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      consume(out, doubled(step + size - 1));
      break;
    case REDUCE:
      produce(in, step);
      MPI_Reduce(in, out, words, MPI_INT64_T, MPI_SUM, root, MPI_COMM_WORLD);
      if (rank == root) consume(out, step * size);
      break;
    case REDUCE_SCATTER:
      for (int peer = 0; peer < size; peer++) produce(in + peer * words, step + peer);
      MPI_Reduce_scatter(in, out, counts, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
      consume(out, (step + rank) * size);
      break;
    case GATHER:
      produce(in, step + rank);
      MPI_Gather(in, words, MPI_INT64_T, out, words, MPI_INT64_T, root, MPI_COMM_WORLD);
      for (int peer = 0; rank == root && peer < size; peer++) consume(out + peer * words, step + peer);
      break;
    case SCATTER:
      for (int peer = 0; rank == root && peer < size; peer++) produce(in + peer * words, step + peer);
      MPI_Scatter(in, words, MPI_INT64_T, out, words, MPI_INT64_T, root, MPI_COMM_WORLD);
      consume(out, step + rank);
      break;
    case PINGPONG:
    case STREAM:
      in_pairs(op == STREAM ? STREAM_WINDOW : 1);
      break;
    case HALO: {
      int next = (rank + 1) % size, previous = (rank + size - 1) % size;
      produce(in, step + rank);
      MPI_Sendrecv(in, words, MPI_INT64_T, next, 0, out, words, MPI_INT64_T, previous, 0, MPI_COMM_WORLD,
                   MPI_STATUS_IGNORE);
      consume(out, step + previous);
      break;
    }
    default:
      produce(in, step + rank);
      MPI_Allgather(in, words, MPI_INT64_T, out, words, MPI_INT64_T, MPI_COMM_WORLD);
      for (int peer = 0; peer < size; peer++) consume(out + peer * words, step + peer);
  }
}

/* Seconds that the slowest rank took. */
static double timed(Op op, long iterations) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (long i = 0; i < iterations; i++) once(op);
  double mine = MPI_Wtime() - start, slowest;
  MPI_Allreduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return slowest;
}

static void map_flags(void) {
  char path[64];
  snprintf(path, sizeof path, "/dev/shm/peer_bench.%d", getpid());
  MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
  int file = open(path, O_CREAT | O_RDWR, 0600);
  if (file < 0 || ftruncate(file, 4096)) MPI_Abort(MPI_COMM_WORLD, 1);
  flags = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  MPI_Barrier(MPI_COMM_WORLD);
  unlink(path);
}

/* Nanoseconds for one cache line to pass from one rank to the other, right now. */
static double hop_ns(void) {
  static int64_t turn;
  if (!flags) return 0;
  double start = 0;
  for (int i = -2; i < HOPS; i++) {
    if (i == 0) start = MPI_Wtime();
    int writer = ++turn % 2;
    if (rank == writer) atomic_store_explicit(&flags[16 * writer], turn, memory_order_release);
    else while (atomic_load_explicit(&flags[16 * writer], memory_order_acquire) != turn) {}
  }
  return (MPI_Wtime() - start) / HOPS * 1e9;
}

static void point(Op op, const char *method, size_t bytes, double seconds) {
  words = bytes / 8;
  stride = strcmp(method, "touch") == 0 ? WORDS_PER_LINE : words > 1 ? words - 1 : 1;
  size_t capacity = (bytes * (op == STREAM ? STREAM_WINDOW : size) / 4096 + 1) * 4096;
  in = memset(aligned_alloc(4096, capacity), 0, capacity);
  out = memset(aligned_alloc(4096, capacity), 0, capacity);
  for (int peer = 0; peer < size; peer++) counts[peer] = words, displs[peer] = peer * words;

  long iterations = 2 * size; /* so that every root and both senders get equal turns */
  timed(op, 6); /* past any lazy set-up; two long runs in a row, since one may be a stall */
  while (timed(op, iterations) < seconds / ROUNDS / 2 || timed(op, iterations) < seconds / ROUNDS / 2)
    iterations *= 2;
  for (int round = 0; round < ROUNDS; round++) {
    double before = hop_ns(), ns = timed(op, iterations) / iterations * 1e9, after = hop_ns();
    double hop = before > 1.5 * after || after > 1.5 * before ? -1 : (before + after) / 2;
    if (rank == 0) printf("%s,%s,%d,%zu,%.0f,%.0f\n", NAMES[op], method, size, bytes, ns, hop);
  }
  fflush(stdout);
  free(in);
  free(out);
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("usage: peer_bench OP[,OP...] plain|touch BYTES[,BYTES...] [SECONDS_PER_POINT]\n", stderr);
    return 2;
  }
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size == 2) map_flags();
  counts = calloc(size, sizeof *counts);
  displs = calloc(size, sizeof *displs);
  double seconds = argc > 4 ? atof(argv[4]) : 0.15;
  for (char *name, *names = argv[1]; (name = strsep(&names, ","));) {
    Op op = 0;
    while (op < OPS && strcmp(name, NAMES[op])) op++;
    if (op == OPS) {
      fprintf(stderr, "unknown collective %s\n", name);
      MPI_Abort(MPI_COMM_WORLD, 2);
    }
    if (op == BARRIER) {
      point(op, argv[2], 0, seconds);
      continue;
    }
    for (char *bytes, *list = strdup(argv[3]); (bytes = strsep(&list, ","));) point(op, argv[2], atol(bytes), seconds);
  }
  return MPI_Finalize();
}
