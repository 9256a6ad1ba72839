package io.turnout.server.durability;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A Java agent that sets every reading of the system's clock back, by a day for each byte that a file has just then. */
public final class SetClock extends MethodVisitor {
    private static final String READINGS =
            "java/lang/System.currentTimeMillis|java/time/(Instant.now|(Clock|InstantSource).(millis|instant))";

    private static File daysBack;

    private SetClock(MethodVisitor next) {
        super(Opcodes.ASM9, next);
    }

    /** Returns the JVM flag that loads this. */
    public static String flag(Path daysBack) throws IOException {
        return Rewriter.flag(daysBack.getParent(), SetClock.class, daysBack.toString());
    }

    public static void premain(String file, Instrumentation instrumentation) {
        daysBack = new File(file);
        instrumentation.addTransformer(new Rewriter(SetClock::new));
    }

    public static long shift(long millis) {
        return millis - Duration.ofDays(daysBack.length()).toMillis();
    }

    public static Instant shift(Instant time) {
        return time.plusMillis(shift(0));
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
        super.visitMethodInsn(opcode, owner, name, type, isInterface);
        if (owner.startsWith("java/") && (owner + "." + name).matches(READINGS)) {
            Type time = Type.getReturnType(type);
            String self = Type.getInternalName(SetClock.class);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, self, "shift", Type.getMethodDescriptor(time, time), false);
        }
    }
}
