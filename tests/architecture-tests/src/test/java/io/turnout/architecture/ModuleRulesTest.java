package io.turnout.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ModuleRulesTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.turnout");

    @Test
    void everyClassIsInAModuleThatHasRules() {
        classes()
                .should()
                .resideInAnyPackage(Stream.of(Part.values()).map(Part::packages).toArray(String[]::new))
                .check(CODE);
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
                .check(CODE);
    }

    @ParameterizedTest
    @EnumSource
    void internalsStayInTheirModule(Part module) {
        noClasses()
                .that()
                .resideOutsideOfPackage(module.packages())
                .should()
                .dependOnClassesThat(resideInAPackage(module.packages()).and(resideInAPackage("..internal..")))
                .check(CODE);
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
                .check(CODE);
    }
}
