package dev.thresh.cli;

import java.io.PrintWriter;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that completes Thresh's commands in Bash and Zsh.",
    footer = {"", "Example:", "  source <(thresh completion)"})
final class CompletionCommand implements Runnable {
  @Spec CommandSpec command;

  @Override
  public void run() {
    PrintWriter out = command.commandLine().getOut();
    out.print(AutoComplete.bash("thresh", Main.commandLine("")));
    out.flush();
  }
}
