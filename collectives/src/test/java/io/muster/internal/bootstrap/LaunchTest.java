package io.muster.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
    private static final String BATCH = "SLURM_JOB_ID=71 SLURM_PROCID=0 SLURM_NTASKS=8 SLURM_NNODES=2";
    private static final String STEP =
            "SLURM_JOB_ID=71 SLURM_STEP_ID=3 SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=8 SLURM_STEP_NUM_NODES=2";
    private static final String OPEN_MPI =
            "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_SIZE=4 PMIX_NAMESPACE=99";
    private static final String TORCHRUN =
            "RANK=2 WORLD_SIZE=6 LOCAL_WORLD_SIZE=3 TORCHELASTIC_RUN_ID=none MASTER_PORT=29500";

    @Test
    void aBatchScriptOrAnInteractiveShellIsNoRank() {
        assertThat(detect(BATCH)).isEmpty();
        assertThat(detect(STEP.replace("STEP_ID=3", "STEP_ID=4294967290"))).isEmpty();
        assertThat(detect("SLURM_STEP_ID=-6 SLURM_STEP_NUM_TASKS=1")).isEmpty();
        assertThat(detect("RANK=captain")).isEmpty();
    }

    @Test
    void theInnermostLauncherWins() {
        assertThat(detect(STEP + " PMI_RANK=5 PMI_SIZE=8")).contains(new Launch("srun", "slurm-71.3", 5, 8, true));
        assertThat(detect(STEP + " " + OPEN_MPI + " MUSTER_RENDEZVOUS=a:1"))
                .contains(new Launch("mpirun", "mpirun-99", 1, 4, false));
        assertThat(detect(STEP + " PMI_RANK=3 PMI_SIZE=4 MPI_LOCALNRANKS=2"))
                .contains(new Launch("mpiexec", "mpiexec-job", 3, 4, true));
        assertThat(detect(STEP + " " + OPEN_MPI + " " + TORCHRUN))
                .contains(new Launch("torchrun", "torchrun-none-29500", 2, 6, true));
        assertThat(detect(TORCHRUN + " MUSTER_RANK=0 MUSTER_SIZE=2 MUSTER_JOB=j"))
                .contains(new Launch("muster run", "j", 0, 2, false));
    }

    @Test
    void theVariablesThatImitateMpirunAreNoJob() {
        assertThat(Launch.detect(Launch.variablesOfMpirun(1, 2, 1, 2))).isEmpty();
    }

    @Test
    void rankAndWorldSizeAloneWillDo() {
        assertThat(detect("RANK=1 WORLD_SIZE=2")).contains(new Launch("torchrun", "torchrun-none-0", 1, 2, false));
    }

    @Test
    void aBadVariableIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> detect("RANK=2 WORLD_SIZE=2"))
                .withMessageContaining("RANK cannot be '2': expected a rank from 0 to 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> detect("RANK=0 WORLD_SIZE=many"))
                .withMessageContaining("WORLD_SIZE cannot be 'many'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> detect("MUSTER_JOB=j"))
                .withMessageContaining("MUSTER_SIZE is not set");
    }

    @ParameterizedTest
    @CsvSource({
        "PMI_RANK=1, PMI_SIZE",
        "PMI_SIZE=2, PMI_RANK",
        "PMIX_RANK=1, WORLD_SIZE",
        "RANK=1 MASTER_ADDR=a, WORLD_SIZE",
        "OMPI_COMM_WORLD_SIZE=2, OMPI_COMM_WORLD_RANK",
        "MUSTER_RANK=1, MUSTER_SIZE"
    })
    void halfOfALaunchersVariablesNameTheRest(String given, String missing) {
        assertThatIllegalArgumentException().isThrownBy(() -> detect(given)).withMessageContaining(missing);
    }

    private static Optional<Launch> detect(String variables) {
        return Launch.detect(Arrays.stream(variables.split(" "))
                .map(variable -> variable.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }
}
