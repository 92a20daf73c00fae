package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Workers that serve one group after another. Only those that are killed are replaced. */
final class Crew implements AutoCloseable {
    private final List<Worker> workers = new ArrayList<>();

    /** The ranks of the present group that have not been killed, in order. */
    final List<Worker> members = new ArrayList<>();

    void form(String name, int size, Path directory, String settings) {
        form(name, size, rank -> "directory=" + directory + " " + settings);
    }

    void form(String name, int size, IntFunction<String> settingsOfRank) {
        hire(size);
        for (int rank = 0; rank < size; rank++) {
            members.get(rank).tell("join " + name + " " + rank + " " + size + " " + settingsOfRank.apply(rank));
        }
        answers().forEach(Worker.Answer::assertOk);
    }

    /** Makes so many workers the members, without joining them. */
    private void hire(int size) {
        keepInReserve(size);
        members.clear();
        members.addAll(workers.subList(0, size));
    }

    /** Starts workers until there are so many, members included. Each warms up while it is not needed. */
    void keepInReserve(int count) {
        while (workers.size() < count) workers.add(new Worker());
    }

    /** Gives all members an order, and waits until they are at it. */
    void start(String order) {
        tell(order);
        members.forEach(Worker::awaitBusy);
    }

    void tell(String order) {
        members.forEach(worker -> worker.tell(order));
    }

    List<Worker.Answer> answers() {
        return members.stream().map(Worker::answer).toList();
    }

    /** Has all members do something that must work. */
    void perform(String order) {
        tell(order);
        answers().forEach(Worker.Answer::assertOk);
    }

    /** Checks that the group has exactly the members, in their order. */
    void checkMembership() {
        String pids = members.stream().map(Worker::pid).toList().toString();
        tell("pids");
        answers().forEach(answer -> assertThat(answer.assertOk().text()).isEqualTo(pids));
    }

    void kill(Worker worker) {
        worker.close();
        workers.remove(worker);
        members.remove(worker);
    }

    /** Kills all workers, and waits for their end. The crew can be used again. */
    @Override
    public void close() {
        workers.forEach(Worker::close);
        workers.forEach(Worker::awaitEnd);
        workers.clear();
        members.clear();
    }
}
