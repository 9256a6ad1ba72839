package io.turnout.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;

/** The main classes of every module that has several packages, read once. */
final class Code {
    static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("jmh_generated"))
            .importPackages("io.turnout");

    /** Without the benchmarks, which may use anything, and the test support that they bring. */
    static final JavaClasses PRODUCT =
            ALL.that(resideOutsideOfPackages("io.turnout.benchmarks..", "io.turnout.testsupport.."));

    private Code() {}
}
