package io.muster.internal.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.internal.settings.Settings;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Ranks on another host, run by an {@link Agent} at the far end of one ssh connection. */
public final class RemoteNode implements Node {
    private static final int LONGEST_LOGIN_LINE = 1 << 16;
    private static final long SSH_EXIT_SECONDS = 2;

    private final String destination;
    private final Consumer<Event> events;
    private final Process ssh;
    private final ObjectOutputStream toAgent;

    /** Writes block while ssh connects, so they have a thread of their own. */
    private final Executor writer = Executors.newSingleThreadExecutor(task -> Daemons.create("requests", task));

    private final ClockSamples clock = new ClockSamples();
    private volatile boolean greeted;
    private volatile boolean stopped;

    private RemoteNode(String destination, Process ssh, Consumer<Event> events) throws IOException {
        this.destination = destination;
        this.events = events;
        this.ssh = ssh;
        // The header stays in the buffer until the first request, so this holds even if ssh has failed by now.
        this.toAgent = new ObjectOutputStream(new BufferedOutputStream(ssh.getOutputStream()));
    }

    public static RemoteNode connect(String sshCommand, String destination, Consumer<Event> events) throws IOException {
        Process ssh = new ProcessBuilder(SshCommand.of(sshCommand, destination)).start();
        RemoteNode node = new RemoteNode(destination, ssh, events);
        Daemons.start("host-" + destination, node::listen);
        return node;
    }

    @Override
    public void findRendezvous(String name) {
        send(new AgentProtocol.FindRendezvous(name));
    }

    @Override
    public void start(NodeJob job) {
        send(new AgentProtocol.Start(job));
        if (job.settings().find(Settings.TRACE).isPresent()) readClock(0);
    }

    @Override
    public void signal() {
        send(new AgentProtocol.SendSignal());
    }

    @Override
    public void stop() {
        stopped = true;
        endRequests();
        if (!greeted) hangUp();
    }

    private void endRequests() {
        writer.execute(() -> {
            try {
                toAgent.close();
            } catch (IOException ignored) {
                // The connection has ended already.
            }
        });
    }

    private void hangUp() {
        ssh.descendants().forEach(ProcessHandle::destroy);
        ssh.toHandle().destroy();
    }

    private void send(AgentProtocol.Request request) {
        writer.execute(() -> write(request));
    }

    private void write(AgentProtocol.Request request) {
        try {
            AgentProtocol.write(toAgent, request);
        } catch (IOException ignored) {
            // The listener reports the loss, with the status of ssh.
        }
    }

    private void listen() throws InterruptedException {
        LinePump errors = LinePump.start(ssh.getErrorStream(), Event.NO_RANK, true, events, notice -> {});
        String problem = "";
        try {
            awaitGreeting(ssh.getInputStream());
            relay(AgentProtocol.reader(ssh.getInputStream()));
        } catch (IOException e) {
            problem = e instanceof EOFException ? "the ssh command ended" : String.valueOf(e.getMessage());
        }
        endRequests();
        boolean ended = ssh.waitFor(SSH_EXIT_SECONDS, TimeUnit.SECONDS);
        if (!ended) hangUp();
        errors.drain();
        if (!problem.isEmpty()) events.accept(broken(problem, ended ? ssh.exitValue() : 0));
        events.accept(new Event.Finished());
    }

    private Event broken(String problem, int status) {
        String what = status == 0 ? problem : problem + " with status " + status;
        String message = greeted
                ? "lost " + destination + ": " + what
                : "cannot start ranks on " + destination + ": " + what + ". The host must let you in without a prompt,"
                        + " and have Java, and the same Muster at the same path as here";
        Event.Broken broken = new Event.Broken(message, status == 0 ? 1 : status);
        return greeted ? new Event.HostLost(broken) : broken;
    }

    /** Login scripts may print first. That goes to stderr, where it cannot be taken for the program's output. */
    private void awaitGreeting(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.write(next);
            if (next != '\n' && line.size() < LONGEST_LOGIN_LINE) continue;
            String text = line.toString(UTF_8);
            int mark = text.indexOf(AgentProtocol.GREETING);
            if (mark >= 0) {
                String version =
                        text.substring(mark + AgentProtocol.GREETING.length()).strip();
                if (!version.equals(AgentProtocol.VERSION)) {
                    throw new IOException("its Muster speaks protocol " + version + ", not " + AgentProtocol.VERSION);
                }
                greeted = true;
                return;
            }
            events.accept(new Event.Lines(Event.NO_RANK, true, line.toByteArray()));
            line.reset();
        }
        throw new EOFException();
    }

    private void relay(ObjectInputStream fromAgent) throws IOException {
        while (true) {
            Event event = AgentProtocol.read(fromAgent, Event.class);
            if (event instanceof Event.Finished) {
                return;
            } else if (event instanceof Event.InputWanted) {
                StandardInput.offerNext(this::sendInput, events);
            } else if (event instanceof Event.ClockRead read) {
                clock.add(read.askedAt(), read.nanos(), System.nanoTime());
                readClock(clock.needsMore() ? 0 : 1);
            } else if (event instanceof Event.Recorded recorded) {
                events.accept(new Event.Recorded(recorded.recording(), clock.estimate()));
            } else if (event instanceof Event.Note note) {
                events.accept(new Event.Note(destination + ": " + note.message()));
            } else if (event instanceof Event.Broken broken) {
                events.accept(new Event.Broken(destination + ": " + broken.message(), broken.status()));
            } else {
                events.accept(event);
            }
        }
    }

    private boolean sendInput(byte[] bytes) {
        if (stopped) return false;
        send(new AgentProtocol.Input(bytes));
        return true;
    }

    /** The time is taken on the writer's thread, so that the round trip is as short as it can be. */
    private void readClock(long delaySeconds) {
        CompletableFuture.delayedExecutor(delaySeconds, TimeUnit.SECONDS, writer)
                .execute(() -> write(new AgentProtocol.ReadClock(System.nanoTime())));
    }
}
