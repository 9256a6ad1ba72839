package io.turnout.bus.vip;

import org.jspecify.annotations.Nullable;

/** A method that other agents may call. Calls run at the same time as each other, and may block. */
@FunctionalInterface
public interface RpcMethod {
    /** Returns anything that Jackson can write as JSON. The caller gets what is thrown as an error. */
    @Nullable
    Object call(Call call) throws Exception;
}
