package io.muster.tests.launcher;

import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Muster;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Request;
import io.muster.Span;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

/** A rank that joins, and plays the part that its first argument names. */
final class Job {
    private static final int RANK = Integer.parseInt(System.getenv("MUSTER_RANK"));

    private Job() {}

    public static void main(String[] args) throws Exception {
        Communicator world = Muster.join();
        switch (args[0]) {
            case "sum" -> System.out.println("sum " + world.allreduce(1L, Op.SUM));
            case "late" -> late(world);
            case "many" -> {
                for (int call = 0; call < 1000; call++) world.barrier();
            }
            case "dies", "closes" -> survive(world, args[0]);
            case "gives-up" -> {
                world.barrier();
                if (RANK == 1) Running.signal("KILL", ProcessHandle.current().pid());
                world.barrier();
            }
            case "skips" -> {
                if (RANK == 1) Thread.sleep(2000);
                if (RANK != 1) world.barrier();
            }
            case "wildcard" -> wildcard(world);
            case "signals" -> signals(world);
            case "child" -> child(world, args);
            default -> throw new IllegalArgumentException(args[0]);
        }
        world.close();
    }

    /** Rank 2 is late for each round. */
    private static void late(Communicator world) throws InterruptedException {
        Span data = Span.of(new long[100]);
        Span more = Span.of(new long[100]);
        for (int round = 0; round < 10; round++) {
            if (RANK == 2) Thread.sleep(100);
            world.allreduce(data, data, Op.SUM);
            Request next = world.async().receive(more, (RANK + 2) % 3, 0);
            world.send(data, (RANK + 1) % 3, 0);
            next.await();
        }
    }

    /** Rank 1 is late to send to the others, who would take a message from anyone. */
    private static void wildcard(Communicator world) throws InterruptedException {
        if (RANK == 1) {
            Thread.sleep(2000);
            world.send(Span.EMPTY, 0, 0);
            world.send(Span.EMPTY, 2, 0);
        } else {
            world.receive(Span.EMPTY, Communicator.ANY_SOURCE, 0);
        }
    }

    private static void survive(Communicator first, String how) {
        Communicator world = first;
        while (true) {
            try {
                world.barrier();
                if (RANK == 0 && how.equals("closes")) return;
                if (RANK == 0) Running.signal("KILL", ProcessHandle.current().pid());
                System.out.println("sum " + world.allreduce((long) RANK, Op.SUM));
                world.close();
                return;
            } catch (PeerFailedException | MismatchException e) {
                try (Communicator failed = world) {
                    world = failed.shrink();
                    if (world.size() == failed.size()) throw e;
                }
            }
        }
    }

    /** Only ranks 0 and 2 handle the signal. */
    private static void signals(Communicator world) throws InterruptedException {
        CountDownLatch signalled = new CountDownLatch(RANK == 1 ? 0 : 1);
        if (RANK != 1) Signal.handle(new Signal("USR1"), signal -> signalled.countDown());
        System.out.println("ready");
        signalled.await();
        System.out.println("sum " + world.allreduce(1L, Op.SUM));
    }

    /** Rank 1 starts the rest of the arguments: a launcher's, or else this class's. */
    private static void child(Communicator world, String[] args) {
        Object[] rest = Arrays.copyOfRange(args, 1, args.length);
        if (RANK == 1) {
            Result child = (args[1].equals("run") ? Command.muster(rest) : Command.java(Job.class, rest)).run();
            System.out.print(child.out() + child.err());
        }
        world.barrier();
    }
}
