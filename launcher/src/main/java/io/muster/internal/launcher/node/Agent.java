package io.muster.internal.launcher.node;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The process that ssh starts on another host. It runs that host's ranks for one job, and ends with them. */
public final class Agent {
    private final ObjectOutputStream toLauncher;
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Executor feeder = Executors.newSingleThreadExecutor(task -> Daemons.create("input", task));

    /** An answer may have to wait behind output, and must not keep a stop from being read meanwhile. */
    private final Executor clockReader = Executors.newSingleThreadExecutor(task -> Daemons.create("clock", task));

    private Agent(OutputStream out) throws IOException {
        out.write((AgentProtocol.GREETING + AgentProtocol.VERSION + "\n").getBytes(StandardCharsets.US_ASCII));
        toLauncher = new ObjectOutputStream(out);
        toLauncher.flush();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        UserSignals.survive();
        new Agent(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out))).serve();
    }

    private void serve() throws InterruptedException {
        LocalNode node = new LocalNode(this::send, Redirect.PIPE);
        try {
            ObjectInputStream requests = AgentProtocol.reader(System.in);
            while (true) obey(AgentProtocol.read(requests, AgentProtocol.Request.class), node);
        } catch (InvalidClassException unreadable) {
            // Stopping silently would pass for a job that has succeeded.
            send(new Event.Broken("cannot read the job (" + unreadable.getMessage() + "); install the same Muster", 1));
            node.stop();
        } catch (IOException endOfRequests) {
            node.stop();
        }
        finished.await();
    }

    private void obey(AgentProtocol.Request request, LocalNode node) {
        if (request instanceof AgentProtocol.FindRendezvous find) {
            node.findRendezvous(find.name());
        } else if (request instanceof AgentProtocol.Start start) {
            node.start(start.job());
            if (start.job().readsInput()) send(new Event.InputWanted());
        } else if (request instanceof AgentProtocol.SendSignal) {
            node.signal();
        } else if (request instanceof AgentProtocol.ReadClock read) {
            clockReader.execute(() -> send(new Event.ClockRead(read.askedAt(), System.nanoTime())));
        } else if (request instanceof AgentProtocol.Input input) {
            OutputStream pipe = node.inputPipe();
            feeder.execute(() -> feed(pipe, input.bytes()));
        }
    }

    private void feed(OutputStream pipe, byte[] bytes) {
        try {
            if (bytes.length == 0) {
                pipe.close();
                return;
            }
            pipe.write(bytes);
            pipe.flush();
            send(new Event.InputWanted());
        } catch (IOException ignored) {
            // The rank has closed its input, so no more is asked for.
        }
    }

    private synchronized void send(Event event) {
        try {
            AgentProtocol.write(toLauncher, event);
        } catch (IOException ignored) {
            // The launcher is gone, and the end of its requests stops the ranks.
        }
        if (event instanceof Event.Finished) finished.countDown();
    }
}
