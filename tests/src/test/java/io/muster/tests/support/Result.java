package io.muster.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a process ended, and what it wrote. */
public record Result(int status, String out, String err) {

    public Result assertSuccess() {
        return assertStatus(0);
    }

    /** Shows the output if the status is another. */
    public Result assertStatus(int expected) {
        assertThat(status)
                .as(() -> "the exit status, after stdout:\n" + out + "\nand stderr:\n" + err)
                .isEqualTo(expected);
        return this;
    }

    /** The lines of stdout. */
    public List<String> lines() {
        return out.lines().toList();
    }
}
