package io.muster.internal.launcher.node;

/** Threads that never keep the launcher alive. */
final class Daemons {
    /** Work that waits for processes. Nothing interrupts it. */
    interface Task {
        void run() throws InterruptedException;
    }

    private Daemons() {}

    static Thread create(String name, Runnable task) {
        Thread thread = new Thread(task, "muster-" + name);
        thread.setDaemon(true);
        return thread;
    }

    static Thread start(String name, Task task) {
        Thread thread = create(name, () -> {
            try {
                task.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        thread.start();
        return thread;
    }
}
