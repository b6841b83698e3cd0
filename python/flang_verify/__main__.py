from flang_verify._command import main

main()
