package io.turnout.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModuleRulesTest {
    @Test
    void everyClassIsInAModuleThatHasRules() {
        classes()
                .should()
                .resideInAnyPackage(Stream.of(Part.values()).map(Part::packages).toArray(String[]::new))
                .check(Code.PRODUCT);
    }

    @ParameterizedTest
    @EnumSource
    void aModuleUsesOnlyWhatItNames(Part module) {
        classes()
                .that()
                .resideInAPackage(module.packages())
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(module.mayUse())
                .check(Code.PRODUCT);
    }

    @ParameterizedTest
    @EnumSource
    void internalsStayInTheirModule(Part module) {
        noClasses()
                .that()
                .resideOutsideOfPackage(module.packages())
                .should()
                .dependOnClassesThat(resideInAPackage(module.packages()).and(resideInAPackage("..internal..")))
                .check(Code.PRODUCT);
    }

    /** These parts of Agrona throw {@code IllegalAccessError} without a JVM flag, which users must not need. */
    @Test
    void nothingUsesTheAgronaThatNeedsAFlag() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "org\\.agrona\\.(Unsafe.*|Expandable.*Buffer|AbstractMutableDirectBuffer|BufferUtil|IoUtil"
                                + "|concurrent\\.(UnsafeBuffer|.*Queue.*|(ringbuffer|broadcast|status|errors)\\..*))")
                .check(Code.PRODUCT);
    }
}
