package io.muster.tests.cluster;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** OpenSSH's server on a test host, with keys made for the occasion. */
final class Sshd {
    private Sshd() {}

    /** Returns the ssh command that it lets in. */
    static String startOn(VirtualHost host, Path directory) throws IOException {
        Path key = directory.resolve("key");
        Command.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
                .run()
                .assertSuccess();
        Path server = Files.writeString(directory.resolve("sshd_config"), """
                HostKey %1$s
                AuthorizedKeysFile %1$s.pub
                PermitRootLogin prohibit-password
                PasswordAuthentication no
                StrictModes no
                PidFile none
                SetEnv HOME=%2$s
                """.formatted(key, directory));
        Path knownHosts = Files.writeString(
                directory.resolve("known_hosts"), "* " + Files.readString(directory.resolve("key.pub")));
        Path client = Files.writeString(directory.resolve("ssh_config"), """
                IdentityFile %s
                IdentitiesOnly yes
                UserKnownHostsFile %s
                BatchMode yes
                """.formatted(key, knownHosts));
        host.shell("mkdir /run/sshd");
        Running daemon = host.startDaemon(Command.of("/usr/sbin/sshd", "-D", "-e", "-f", server));
        daemon.await("sshd to listen", () -> daemon.err().contains("Server listening"));
        return "ssh -T -F " + client;
    }
}
