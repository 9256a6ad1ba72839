#!/usr/bin/env escript
%% Takes a file of subjects and one of expressions, in hex. For each expression, prints "error" or a digit for each subject.
main([SubjectFile, ExpressionFile]) ->
    Subjects = lines(SubjectFile),
    [io:put_chars([verdicts(re:compile(Expression), Subjects), $\n]) || Expression <- lines(ExpressionFile)].

verdicts({error, _}, _) -> "error";
verdicts({ok, Compiled}, Subjects) -> [digit(re:run(Subject, Compiled, [{capture, none}])) || Subject <- Subjects].

digit(match) -> $1;
digit(nomatch) -> $0.

lines(File) ->
    {ok, Text} = file:read_file(File),
    [binary:decode_hex(Line) || Line <- lists:droplast(binary:split(Text, <<"\n">>, [global]))].
