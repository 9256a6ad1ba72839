package io.turnout.server.durability;

import java.util.Set;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Has a method call the {@link Probe} wherever it changes or syncs a file, and once it has started the server. */
final class FileCalls extends MethodVisitor {
    private static final String PROBE = Type.getInternalName(Probe.class);
    private static final String SERVER = "io/turnout/server/TurnoutServer";
    private static final Set<String> SYNCS =
            Set.of("java/nio/channels/FileChannel.force", "java/io/FileDescriptor.sync");
    private static final Set<String> CHANGES = Set.of(
            "java/nio/channels/FileChannel.write",
            "java/nio/channels/FileChannel.truncate",
            "java/io/RandomAccessFile.write",
            "java/io/FileOutputStream.write",
            "java/nio/file/Files.createFile",
            "java/nio/file/Files.createDirectories",
            "java/nio/file/Files.move",
            "java/nio/file/Files.delete",
            "java/nio/file/Files.deleteIfExists",
            "net/openhft/chronicle/queue/ExcerptAppender.writingDocument",
            "net/openhft/chronicle/wire/DocumentContext.close",
            "io/turnout/journal/spi/Table.replace",
            "io/turnout/journal/spi/Table.awaitCommitted",
            "io/turnout/journal/spi/RecordLog.append",
            "io/turnout/journal/spi/RecordLog.hold",
            "io/turnout/journal/spi/RecordLog.endCheckpoint");

    FileCalls(MethodVisitor next) {
        super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
        String call = owner + "." + name;
        if (SYNCS.contains(call) || CHANGES.contains(call)) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "step", "()V", false);
        }
        if (SYNCS.contains(call)) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, name, "(L" + owner + ";" + type.substring(1), false);
        } else {
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }
        if (call.equals(SERVER + ".start")) {
            super.visitInsn(Opcodes.DUP);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "onStarted", "(L" + SERVER + ";)V", false);
        }
    }
}
