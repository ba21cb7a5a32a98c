class Fgd < Formula
  desc "Code-navigation daemon for coding agents, and its MCP proxy"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license any_of: ["MIT", "Apache-2.0"]

  # @SOURCES@

  def install
    bin.install "fgd", "fgd-mcp"
    doc.install "docs", "LICENSE-THIRD-PARTY"
    generate_completions_from_executable(bin/"fgd", "completions")
  end

  test do
    ENV["FGD_HOME"] = testpath/"state"
    (testpath/"shop/cart.py").write "def total(): ...\ndef checkout(): total()\n"
    assert_match "checkout", shell_output("#{bin}/fgd callers total --root shop")
    system bin/"fgd", "stop"
  end
end
