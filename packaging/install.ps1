# Installs fgd and fgd-mcp into FGD_INSTALL_DIR, by default ~\.local\bin, and changes nothing else.
# FGD_DOWNLOAD_URL names another address, or a folder, that holds the release's files.
& {
    Set-StrictMode -Version 3
    $ErrorActionPreference = 'Stop'

    [hashtable] $checksums = ConvertFrom-StringData @'
@CHECKSUMS@
'@
    [string] $processor = if ($env:PROCESSOR_ARCHITECTURE -eq 'ARM64') { 'aarch64' } else { 'x86_64' }
    [string] $target = "$processor-pc-windows-msvc"
    if (-not $checksums.ContainsKey($target)) {
        throw "This release of fgd has no build for $target. Install from source."
    }
    [string] $name = "fgd-@VERSION@-$target"
    [string] $downloads = if ($env:FGD_DOWNLOAD_URL) { $env:FGD_DOWNLOAD_URL } else { '@DOWNLOADS@' }
    [string] $folder = if ($env:FGD_INSTALL_DIR) { $env:FGD_INSTALL_DIR } else { Join-Path $HOME '.local/bin' }

    [string] $stage = Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid())
    $null = New-Item -ItemType Directory -Force -Path $stage, $folder
    try {
        [string] $archive = Join-Path $stage 'fgd.tar.gz'
        (New-Object Net.WebClient).DownloadFile("$downloads/$name.tar.gz", $archive)
        if ((Get-FileHash -Algorithm SHA256 -LiteralPath $archive).Hash -ne $checksums[$target]) {
            throw "$downloads/$name.tar.gz does not match its checksum. Nothing was installed."
        }
        # Windows' own tar. Git's takes the drive's letter for a host.
        & (Join-Path $env:SystemRoot 'System32/tar.exe') -xzf $archive -C $stage
        if ($LASTEXITCODE -ne 0) { throw 'The archive could not be unpacked.' }
        foreach ($program in 'fgd.exe', 'fgd-mcp.exe') {
            [string] $installed = Join-Path $folder $program
            # A running program cannot be replaced, but it can be renamed.
            if (Test-Path -LiteralPath $installed) { Move-Item -Force -LiteralPath $installed "$installed.old" }
            Move-Item -LiteralPath (Join-Path $stage "$name/$program") $installed
            Remove-Item -LiteralPath "$installed.old" -ErrorAction Ignore
        }
    }
    finally {
        Remove-Item -Recurse -Force -LiteralPath $stage
    }
    Write-Output "Installed fgd @VERSION@ in $folder. Next: fgd setup"
    if (-not (Get-Command fgd -ErrorAction Ignore)) { Write-Output 'That folder is not on your PATH.' }
}
