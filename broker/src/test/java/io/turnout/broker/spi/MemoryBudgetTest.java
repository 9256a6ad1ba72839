package io.turnout.broker.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.MemoryBudget.Account;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long MIB = 1 << 20;

    @Test
    void inWhateverOrderAccountsFillEachHasRoomAndTogetherTheyFit() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            MemoryBudget budget = new MemoryBudget(256 * MIB, 128 * MIB, 256 * MIB / 5 * 2, 16 << 20);
            List<Account> accounts = new ArrayList<>(budget.accounts());
            Collections.shuffle(accounts, random);
            for (Account account : accounts) {
                assertThat(account.limitBytes()).as(account.name()).isGreaterThan(2 * MIB);
                account.set(account.limitBytes());
            }

            assertThat(accounts).allMatch(account -> account.hasRoomFor(0));
            long direct = budget.messages.usedBytes() + budget.input.usedBytes() + budget.output.usedBytes();
            assertThat(direct).isLessThanOrEqualTo(128 * MIB * 65 / 100);
            assertThat(accounts.stream().mapToLong(Account::usedBytes).sum() - direct)
                    .isLessThanOrEqualTo(224 * MIB * 80 / 100);
        }
    }
}
